"""The official EntailmentBank files (Dalvi et al., 2021; CC BY), at a pinned commit."""

from pathlib import Path

from entailment.download import cache_folder, download
from entailment.sentences import read_sentences

COMMIT = "daac2fdb7ab52ec3ef8f2953f59288c1edd7c2f0"
URL = f"https://raw.githubusercontent.com/allenai/entailment_bank/{COMMIT}"
GIT_BLOB_SHA1 = {
    (1, "train"): "82335c340bac391c83015aef522e56ef40d6f263",
    (1, "dev"): "d4a519c581b7d7737b75c0ceaa70c8365feb1233",
    (1, "test"): "a0c64843ae49f789d74758bf143dcccf8dcf8ba5",
    (2, "train"): "c508dea8c9256e7dfa78ce4c100177a815734839",
    (2, "dev"): "fc909f2f155892e863ba0becfa03e243477c88f5",
    (2, "test"): "f400415f8d5158882bf491351141b3372f8f90c1",
    (3, "train"): "72ea56fdde1cc5effe129ca30aafec5db517abc9",
    (3, "dev"): "09e16ce078cb950a1075e03ad2c3eec733475ad1",
    (3, "test"): "5728889ab9914d2f0f6db7cc77c3b4ef763e1126",
}
CORPUS = "supporting_data/worldtree_corpus_sentences_extended.json"
CORPUS_SHA1 = "120616a7a7f4b313eb5936ba5e8f84a3c039b18c"
PUBLIC = "data/public_dataset/entailment_trees_emnlp2021_data_v2"
INSTEAD = "To use a local copy of EntailmentBank, set data.root=FOLDER."


def fetch_corpus(url: str = URL) -> Path:
    return download(f"{url}/{PUBLIC}/{CORPUS}", _root() / CORPUS, CORPUS_SHA1, instead=INSTEAD)


def read_corpus(path: Path) -> list[str]:
    """In lower case and with single spaces, as the data set's own contexts and gold leaves are."""
    return [" ".join(sentence.lower().split()) for sentence in read_sentences(path)]


def fetch(task: int, split: str, url: str = URL) -> Path:
    """A cached folder in the official layout that holds the split."""
    root = _root()
    if task == 3:
        fetch(1, split, url)  # for the gold trees
        source = f"data/processed_data/slots/task_3-slots/{split}.jsonl"  # v3, as the official scorer reads
    else:
        source = f"{PUBLIC}/dataset/task_{task}/{split}.jsonl"
    download(
        f"{url}/{source}",
        root / "dataset" / f"task_{task}" / f"{split}.jsonl",
        GIT_BLOB_SHA1[task, split],
        instead=INSTEAD,
    )
    return root


def _root() -> Path:
    return cache_folder() / f"entailmentbank-{COMMIT[:12]}"
