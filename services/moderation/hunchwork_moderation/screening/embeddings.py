"""Sentence embeddings, from the optional extra `hunchwork[embeddings]`.

The first use in a process loads the model and may download it, so none of this belongs on an event loop.
"""

import os
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.errors import HunchworkError
from hunchwork_shared.similarity import REMEMBERED_TEXTS

MODEL = "Xenova/all-MiniLM-L6-v2"
# LEAST_COSINE was chosen for these very weights.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FOLDER_VARIABLE = "HUNCHWORK_EMBEDDINGS_FOLDER"
LEAST_COSINE = 0.8

Vector = NDArray[np.float32]


def require_embeddings() -> None:
    """Raise unless the extra is installed. It loads nothing, so it can be called anywhere."""
    if not all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers"))):
        raise HunchworkError(
            "This study asks for `embeddings`, which are not installed. "
            "Install `hunchwork[embeddings]`, or set `embeddings = false`."
        )


def close_in_meaning(text: str, candidates: Sequence[str]) -> list[str]:
    embed = _embedder()
    vector = embed(text)
    return [candidate for candidate in candidates if embed(candidate) @ vector >= LEAST_COSINE]


@cache
def _embedder() -> Callable[[str], Vector]:
    require_embeddings()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(_model_file("tokenizer.json")).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the other cores serve answers
    session = onnxruntime.InferenceSession(_model_file("onnx/model.onnx"), options, ["CPUExecutionProvider"])

    @lru_cache(REMEMBERED_TEXTS)
    def embed(text: str) -> Vector:
        """The mean of the tokens' vectors, at unit length."""
        ids = np.array([tokenizer.encode(text, padding=None).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Vector = session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    return embed


def _model_file(name: str) -> str:
    if folder := os.environ.get(FOLDER_VARIABLE):
        path = Path(folder, name)
        if not path.is_file():
            raise HunchworkError(f"{FOLDER_VARIABLE} must name a copy of {MODEL}, but {path} is missing.")
        return str(path)

    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(MODEL, name, revision=REVISION)
    except OSError as error:
        raise HunchworkError(
            f"{MODEL} could not be downloaded from Hugging Face. "
            f"Check the connection, or set {FOLDER_VARIABLE} to a folder that holds a copy."
        ) from error
