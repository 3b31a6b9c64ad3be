"""The bundled model on ALL: accuracy, the gain from coherence, speed against BERT, and latency.

    python benchmarks/bundled.py DATA [accuracy] [speed]

DATA holds ALL/ALL.data.xml. Both systems use every core that the process may use.
"""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

from swarmwsd import Disambiguator
from swarmwsd.encoders.hub import HubEncoder, length_batches
from swarmwsd.evaluation import compare, credits, evaluate
from swarmwsd.evaluation.raw import plain_text
from swarmwsd.formats.keys import read_keys
from swarmwsd.formats.raganato import read_raganato
from swarmwsd.text.sentences import split_sentences

SENTENCE = "She fished for bass from the bank."


def seconds(work, repeats):
    """The median time of `work`."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def accuracy(corpus):
    wsd = Disambiguator()
    results = {
        "bundled": evaluate(wsd, corpus),
        "without coherence": evaluate(Disambiguator(wsd.fitness.scaled(coherence=0)), corpus),
        "from raw text": evaluate(wsd, corpus, raw=True),
    }
    for name, result in results.items():
        parts = {**result.by_data_set, **result.by_pos, "not first": result.not_first_sense}
        print(
            f"{name}: F1 {result.score.f1:.2f}, calibration error {result.calibration_error:.3f};",
            ", ".join(f"{part} {score.f1:.1f}" for part, score in parts.items()),
        )
    gold = read_keys(corpus.with_name("ALL.gold.key.txt"))
    print(compare(*(credits(gold, result.answers) for result in list(results.values())[:2])))


def speed(corpus):
    import torch

    texts = [plain_text(document)[0] for document in read_raganato(corpus)]
    sentences = [sentence.text for text in texts for sentence in split_sentences([text])]
    wsd = Disambiguator()
    wsd(texts[0])
    ours = seconds(lambda: list(wsd.pipe(texts)), 3)
    one = statistics.median(seconds(lambda s=s: wsd(s), 1) for s in sentences[::4])
    short = seconds(lambda: wsd(SENTENCE), 100)
    command = [sys.executable, "-m", "swarmwsd", "tag", SENTENCE]
    start = seconds(lambda: subprocess.run(command, check=True, capture_output=True), 5)

    bert = HubEncoder("google-bert/bert-base-uncased")

    @torch.inference_mode()
    def bert_pass(sentences):
        """Its best case: one sentence a row, sorted by length so that little is padded."""
        ids = bert.tokenizer(sentences)["input_ids"]
        for batch in length_batches([len(row) for row in ids], 1024):
            bert.model(**bert.pad([ids[i] for i in batch]))

    bert_pass(sentences[:50])
    theirs = seconds(lambda: bert_pass(sentences), 1)
    print(f"ALL from raw text: {ours:.2f} s; fp32 BERT-base {theirs:.1f} s: {theirs / ours:.1f}x")
    print(f"Loaded model: {1000 * short:.1f} ms for 7 words, {1000 * one:.1f} ms a median sentence")
    print(f"New process: {start:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["accuracy", "speed"])
    args = parser.parse_args()
    for part in args.parts:
        {"accuracy": accuracy, "speed": speed}[part](args.data / "ALL" / "ALL.data.xml")
