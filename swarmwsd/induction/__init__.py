"""Finding the senses of words in unlabelled text, and disambiguating new text with them."""

from swarmwsd.induction.folder import check_output, load_fitness, save
from swarmwsd.induction.inducer import induce
from swarmwsd.induction.results import InducedSense, InducedWord, Induction, Use
from swarmwsd.induction.seeding import CrossValidation
from swarmwsd.induction.settings import Settings
from swarmwsd.induction.word2vec import WordVectors

__all__ = [
    "CrossValidation",
    "InducedSense",
    "InducedWord",
    "Induction",
    "Settings",
    "Use",
    "WordVectors",
    "check_output",
    "induce",
    "load_fitness",
    "save",
]
