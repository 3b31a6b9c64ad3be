"""Steer the bundled model with a scorer of your own: here, towards a subject's vocabulary."""

from swarmwsd import Disambiguator


class Subject:
    """Scores 1 for a sense whose definition has one of the subject's words."""

    def __init__(self, *words):
        self.words = set(words)

    def score(self, choices):
        definitions = (choices.inventory.definition(candidate.row) or "" for candidate in choices)
        return [not self.words.isdisjoint(definition.split()) for definition in definitions]


text = "We watched the crane."
for subject in (Subject("bird", "fish", "animal"), Subject("lifts", "machine", "engine")):
    wsd = Disambiguator({"bundled": 1.0, subject: 5.0})
    for word in wsd(text, targets=[(15, 20)]):
        print(sorted(subject.words), "->", word.synset, word.definition)
