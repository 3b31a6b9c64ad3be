"""Text with exact offsets: documents going in, annotations coming out."""

from swarmwsd.text.annotation import Alternative, Annotation, Annotations
from swarmwsd.text.document import Analyzer, Document, Sentence, Skipped, Target, Word

__all__ = [
    "Alternative",
    "Analyzer",
    "Annotation",
    "Annotations",
    "Document",
    "Sentence",
    "Skipped",
    "Target",
    "Word",
]
