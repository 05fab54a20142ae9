"""What a model is sent: the prompt and every page of the documents. Nothing is ever cut."""

import re

from lawbench_core.data import documents
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, Language


def language_of(example: Example) -> Language:
    return "zh" if re.search("[\u4e00-\u9fff]", example.question) else "en"


def model_prompt(example: Example) -> str:
    return "\n\n".join([*paged_documents(example), example.prompt.strip()])


def paged_documents(example: Example) -> list[str]:
    """Raises InputError if one is a scan that could not be read."""
    texts = []
    for number, document in enumerate(example.documents, 1):
        pages = documents.read_pages(document)
        if documents.is_scan(pages):
            raise InputError("rubric.scan", file=excerpt(document.name, 200))
        lines = [f"===== Document {number}: {' '.join(document.name.split())} ====="]
        for page, text in enumerate(pages, 1):
            lines += [f"--- Page {page} ---", text.strip() or "[No text could be read from this page.]"]
        texts.append("\n".join([*lines, f"===== End of document {number} ====="]))
    return texts
