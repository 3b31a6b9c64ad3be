"""Self-contained HTML reports: `page` builds them and `figures` draws the plots they share."""
