"""One sentence at a time: every word, chosen words, your own tokens, and a pinned sense."""

from swarmwsd import Disambiguator

wsd = Disambiguator()  # load once, call many times
sentence = "She fished for bass from the bank."

result = wsd(sentence)
for a in result:
    print(f"{a.text:8} {a.synset:22} {a.confidence:.2f}  {a.definition}")
print("skipped:", ", ".join(f"{word.text} ({word.reason})" for word in result.skipped))

start = sentence.index("bank")
[bank] = wsd(sentence, targets=[(start, start + len("bank"))])
print("runner-up:", bank.alternatives[0])
print("its lead came from:", {name: round(lead, 2) for name, lead in bank.explanation.items()})

tagged = wsd.tokens(["They", "bank", "online"], ["PRP", "VBP", "RB"])
print("from tokens:", [a.key for a in tagged])

pinned = wsd(sentence, pins={"bass": "freshwater_bass.n.01"})
print("with a pin:", [a.synset for a in pinned])
