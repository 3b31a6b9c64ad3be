"""Sense inventories: WordNet 3.0, or the user's own."""

from swarmwsd.lexicon.custom import CustomInventory, Entry
from swarmwsd.lexicon.inventory import Gloss, Glossary, Inventory, Sense
from swarmwsd.lexicon.wordnet import WordNet, load_wordnet

__all__ = [
    "CustomInventory",
    "Entry",
    "Gloss",
    "Glossary",
    "Inventory",
    "Sense",
    "WordNet",
    "load_wordnet",
]
