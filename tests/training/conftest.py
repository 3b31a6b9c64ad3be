import csv
import random

import pytest

CUES = {
    ("bank", "money"): ["money", "loan"],
    ("bank", "river"): ["river", "water"],
    ("bass", "music"): ["guitar", "band"],
    ("bass", "fish"): ["fish", "water"],
}


@pytest.fixture(scope="session")
def write_rows():
    def write(path, rows, header=("sentence", "word", "sense", "split")):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header[: len(rows[0])], *rows])
        return path

    return write


@pytest.fixture(scope="session")
def cue_rows():
    """Sentences whose sense follows from the words beside the target; 8, 3 and 3 a sense."""
    rng, rows = random.Random(0), []
    for (word, sense), cues in CUES.items():
        for index, split in enumerate(["train"] * 8 + ["dev", "test"] * 3):
            left, right = rng.sample(cues, 2)
            filler = " ".join(rng.choices(["the", "of", "and", "in"], k=rng.randint(1, 2)))
            rows.append((f"{filler} {left} {word} {right} {index}", word, sense, split))
    return rows


@pytest.fixture(scope="session")
def cue_table(tmp_path_factory, write_rows, cue_rows):
    return write_rows(tmp_path_factory.mktemp("table") / "cues.csv", cue_rows)


@pytest.fixture(scope="session")
def bases(tmp_path_factory, tiny_encoder):
    """Folders of an untrained BERT, BART and XLNet, each with its own layout of special tokens."""
    import torch
    import transformers as hf
    from tokenizers import Tokenizer, processors

    torch.manual_seed(0)
    backend = Tokenizer.from_file(f"{tiny_encoder}/tokenizer.json")
    size = {"vocab_size": backend.get_vocab_size(), "d_model": 32, "pad_token_id": 0}
    sides = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    sides = {f"{side}_{k}": v for side in ("encoder", "decoder") for k, v in sides.items()}
    ends = {"bos_token_id": 2, "eos_token_id": 3, "decoder_start_token_id": 3}
    bert = {"num_hidden_layers": 1, "initializer_range": 0.2}
    kinds = {
        "bert": ("[CLS] $A [SEP]", hf.BertConfig.from_pretrained(tiny_encoder, **bert)),
        "bart": ("[CLS] $A [SEP]", hf.BartConfig(**size, **sides, **ends, init_std=0.2)),
        "xlnet": (
            "$A [SEP] [CLS]",
            hf.XLNetConfig(**size, n_layer=1, n_head=2, d_inner=32, initializer_range=0.1),
        ),
    }
    folders = {}
    for name, (layout, config) in kinds.items():
        folders[name] = str(tmp_path_factory.mktemp(name))
        special = [("[CLS]", 2), ("[SEP]", 3)]
        backend.post_processor = processors.TemplateProcessing(layout, special_tokens=special)
        tokenizer = hf.PreTrainedTokenizerFast(
            tokenizer_object=backend, pad_token="[PAD]", mask_token="[MASK]", unk_token="[UNK]"
        )
        tokenizer.save_pretrained(folders[name])
        model = hf.AutoModel.from_config(config)
        for part, weights in model.named_parameters():  # start as a bag of words, to learn quickly
            weights.data *= 0.02 if any(k in part for k in ("position", "query", "q_proj")) else 1
        model.save_pretrained(folders[name])
    return folders
