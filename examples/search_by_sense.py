"""Search documents by meaning: find a word's synonyms, and leave out its other senses."""

from collections import defaultdict

from swarmwsd import Disambiguator

DOCUMENTS = [
    "The bank approved our loan and lowered the interest.",
    "We moored the canoe at the muddy bank of the river.",
    "Her automobile broke down on the highway.",
    "He parked the car in the garage.",
    "Investors withdrew their savings before the bank failed.",
    "Willows grow along both banks of the stream.",
]

wsd = Disambiguator(threshold=0.3)

index = defaultdict(list)  # synset -> (confidence, document, start, end)
for number, annotations in enumerate(wsd.pipe(DOCUMENTS)):
    for a in annotations:
        index[a.synset].append((a.confidence, number, a.start, a.end))


def search(query: str, word: str) -> None:
    """Print the documents that hold the sense which `word` has in `query`."""
    start = query.index(word)
    for sense in wsd(query, targets=[(start, start + len(word))]):
        print(f"{query!r}: {sense.synset}")
        for confidence, number, begin, end in sorted(index[sense.synset], reverse=True):
            text = DOCUMENTS[number]
            print(f"  {confidence:.2f}  {text[:begin]}[{text[begin:end]}]{text[end:]}")


search("I deposited my money in the bank.", "bank")
search("They fished from the bank of the lake.", "bank")
search("She drives an old car.", "car")
