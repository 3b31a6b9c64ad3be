"""The data that users can download. Nothing here runs unless they ask for it."""

import os
from pathlib import Path
from typing import NamedTuple

from swarmwsd.errors import MissingDataError, SwarmWSDError, unknown
from swarmwsd.formats.semcor import find_semcor
from swarmwsd.lexicon.wordnet_files import WordNetFiles
from swarmwsd.storage import cache_folder

BENCHMARK_URL = (
    "https://raw.githubusercontent.com/HSLCY/GlossBERT/"
    "64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets"
)


class Benchmark(NamedTuple):
    """A set of the Raganato framework, with the SHA-256 of its two files."""

    instances: int
    data: str
    gold: str


CORPORA = {
    "wordnet": "WordNet 3.0: definitions and relations",
    "semcor": "SemCor 3.0: sense-labelled text for training",
}
BENCHMARKS = {
    "senseval2": Benchmark(
        2282,
        "5f5fe6a74fdd4ee85ca271c49a3b88131e4a7ba04a11a1392c1333efcbfe9be9",
        "1e1c43116dadc796763c59f66cc61aa204cfb1886e5825836a96cf9b96a056e8",
    ),
    "senseval3": Benchmark(
        1850,
        "ecd472808c5f3873b0e90fda6182519e5ed6081929435a67eb7f2c5a8fd36839",
        "1faa09ca47a9c4627c0c1078dfc30e39c16d6ce728a532cc670007fbca0be70e",
    ),
    "semeval2007": Benchmark(
        455,
        "ff0cb1350acf7d0bf09f05b18c537870c8205f12daa2510099674a227c149f38",
        "06dce0b5892bb5c625ebfd8755d1a31a5a04df6882709aa29c1dcd44befb3b41",
    ),
    "semeval2013": Benchmark(
        1644,
        "58682da53cdb24e7563f9a77bc357616eee6863399c2be62f8927c9d5eb20245",
        "3dcedb0b9bed2906c3651d089236801c5353198ba6eda0575f864e3d18ee81cc",
    ),
    "semeval2015": Benchmark(
        1022,
        "e0804170a39fac9d0da6c707b0b974d493a385743557a40626abf36609372650",
        "3a15c65607f27efb3846a71a303b21d0916b5bb527348bf27f526d6770301eaf",
    ),
    "ALL": Benchmark(
        7253,
        "27a9da01b6d4a1e4dc7c76d15148a38eaa56cc0df371cae4416d04e541b6fe36",
        "0bf2ffc38f572587c72b59ea928da676423b99b5a54bd1a83eb4848b517d3170",
    ),
}


def canonical(name: str) -> str:
    """The name of a corpus or benchmark, given in any letter case."""
    names = {known.lower(): known for known in (*CORPORA, *BENCHMARKS)}
    if name.lower() not in names:
        raise unknown("data set", name, names.values())
    return names[name.lower()]


def locate(name: str) -> Path | None:
    """Where a corpus, or a benchmark's XML file, is installed; None if it is not."""
    name = canonical(name)
    if name in BENCHMARKS:
        folder = cache_folder() / "benchmarks" / name
        data, gold = folder / f"{name}.data.xml", folder / f"{name}.gold.key.txt"
        return data if data.exists() and gold.exists() else None
    try:
        if name == "semcor":
            return find_semcor()
        files = WordNetFiles.find()
        files.definition("entity%1:03:00::")  # fails for a damaged copy or another version
    except SwarmWSDError:
        return None
    return files.path


def download(
    name: str,
    folder: str | Path | None = None,
    *,
    mirror: str | None = None,
    progress: bool = False,
) -> Path:
    """Get a corpus or benchmark unless an intact copy is there, and return its path.

    Corpora come through NLTK's downloader, which checks them against its index, and go to NLTK's
    data folder. Benchmarks go to the cache. `mirror` replaces the address of that index, or of the
    folder that holds `NAME/NAME.data.xml`.
    """
    name = canonical(name)
    if name in CORPORA:
        return (None if folder else locate(name)) or _corpus(name, folder, mirror)
    root = Path(folder) if folder else cache_folder() / "benchmarks"
    return _benchmark(name, root / name, (mirror or BENCHMARK_URL).rstrip("/"), progress)


def _corpus(name: str, folder: str | Path | None, index: str | None) -> Path:
    from nltk.downloader import Downloader, ErrorMessage

    downloader = Downloader(index)
    chosen = os.environ.get("NLTK_DATA", "").split(os.pathsep)[0]
    root = Path(folder or chosen or downloader.default_download_dir()).expanduser().resolve()
    for message in downloader.incr_download(name, str(root)):
        if isinstance(message, ErrorMessage):
            other = ", or install Debian's wordnet-base and wordnet-sense-index" * (
                name == "wordnet"
            )
            raise MissingDataError(
                f"NLTK could not download {name}: {message.message}. "
                f"Copy {name}.zip into {root / 'corpora'} by hand{other}."
            )
    return root / "corpora" / f"{name}.zip"


def _benchmark(name: str, folder: Path, base: str, progress: bool) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    _, data, gold = BENCHMARKS[name]
    for file, checksum in ((f"{name}.gold.key.txt", gold), (f"{name}.data.xml", data)):
        url = f"{base}/{name}/{file}"
        try:
            pooch.retrieve(url, f"sha256:{checksum}", file, folder, progressbar=progress)
        except (OSError, ValueError) as error:
            raise MissingDataError(f"could not download {url}: {error}") from error
    return folder / file
