"""Train a small Turkish analyser, and let it bring inflected words to your own sense inventory.

The data in examples/morphology/ was written for this example and is model-labelled. A real
analyser needs a treebank, such as one from Universal Dependencies.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from swarmwsd import Disambiguator
from swarmwsd.formats.inventories import read_inventory
from swarmwsd.morphology import Corpus, load_analyzer, preset, train

data = Path(__file__).parent / "morphology"
corpus = Corpus.read(data / "turkish.conllu", data / "turkish-morphemes.tsv")
model = train(corpus, settings=preset(epochs=12)).model

# Training saw no form of dal or kol.
sentences = [["Kuş", "dallarda", "oturdu", "."], ["Doktor", "kollara", "baktı", "."]]
for token in model.analyze(sentences)[0]:
    print(f"{token.form:10} {token.lemma:5} {token.upos}")
print(*model.segment(["dallarda", "kollara"]), sep="\n")

inventory = read_inventory(data / "senses.csv")
with TemporaryDirectory() as folder:
    model.save(folder)
    analyzer = load_analyzer(folder, inventory)
wsd = Disambiguator("lesk", inventory=inventory, analyzer=analyzer)
for a in wsd("Kuş dallarda oturdu. Öğretmen dallardan bıktı. Doktor kollara baktı."):
    print(f"{a.text:10} {a.lemma:4} {a.key}")

# Pass these to swarmwsd.training.sdm.train_sdm(..., forms=edges) to join forms to their senses.
edges = model.form_edges(sentences)
print("word-form edges:", edges)
