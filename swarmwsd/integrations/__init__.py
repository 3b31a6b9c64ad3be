"""swarmwsd inside other tools. The spaCy component is `nlp.add_pipe("swarmwsd")`."""

from swarmwsd.integrations.frames import to_frame
from swarmwsd.integrations.nltk import lesk, to_nltk
from swarmwsd.integrations.wn import to_wn

__all__ = ["lesk", "to_frame", "to_nltk", "to_wn"]
