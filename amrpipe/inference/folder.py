"""The `model/` folder: JSON and safetensors, with a format version and checksums."""

import hashlib
import json
import shlex
from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
from pydantic import BaseModel

from amrpipe import __version__
from amrpipe.config.settings import Settings
from amrpipe.errors import ModelError
from amrpipe.features.vectors import VectorSource, fetch_source
from amrpipe.files import whole_folder
from amrpipe.lexicon.lexicon import Lexicon
from amrpipe.model.batch import Sizes
from amrpipe.model.network import Ensemble

FORMAT_VERSION = 1
_CARD, _LEXICON, _WEIGHTS = "model.json", "lexicon.json", "weights.safetensors"


class Card(BaseModel):
    version: int
    amrpipe: str
    corpora: list[str]
    annotator_revision: str
    vectors: VectorSource
    settings: Settings
    sizes: dict[str, int]
    sha256: dict[str, str]  # of the other files


@dataclass(frozen=True)
class Model:
    settings: Settings
    lexicon: Lexicon
    vectors: VectorSource
    ensemble: Ensemble


def save_model(model: Model, folder: Path) -> None:
    weights = {name: weight.cpu() for name, weight in model.ensemble.state_dict().items()}
    files = {
        _LEXICON: model.lexicon.model_dump_json().encode(),
        # Cloned, since cuDNN keeps an LSTM's weights in one buffer.
        _WEIGHTS: safetensors.torch.save({name: weights[name].clone() for name in weights}),
    }
    card = Card(
        version=FORMAT_VERSION,
        amrpipe=__version__,
        corpora=model.lexicon.corpora,
        annotator_revision=model.lexicon.annotator_revision,
        vectors=model.vectors,
        settings=model.settings,
        sizes=model.ensemble.sizes._asdict(),
        sha256={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    )
    with whole_folder(folder) as draft:
        for name, content in (files | {_CARD: card.model_dump_json(indent=2).encode()}).items():
            (draft / name).write_bytes(content)


def load_model(folder: Path, device: str = "cpu") -> Model:
    card = read_card(folder)
    lexicon, weights = (_checked(folder, name, card) for name in (_LEXICON, _WEIGHTS))
    try:
        ensemble = Ensemble(Sizes(**card.sizes), card.settings)
        ensemble.load_state_dict(safetensors.torch.load(weights))
    except (RuntimeError, TypeError):
        raise _damaged(folder, f"{_CARD} does not describe the weights") from None
    ensemble = ensemble.to(device).eval()
    return Model(card.settings, Lexicon.model_validate_json(lexicon), card.vectors, ensemble)


def read_card(folder: Path) -> Card:
    if not folder.is_dir():
        raise ModelError(f"{folder} is not a folder. A model is one such as seed-1/model.")
    if not (folder / _CARD).exists() and (folder / "model" / _CARD).exists():
        raise ModelError(f"{folder} is not a model, but {folder / 'model'} is.")
    try:
        fields = json.loads(_read(folder, _CARD))
        if fields["version"] > FORMAT_VERSION:
            raise ModelError(
                f"The model {folder} has the newer format version {fields['version']}, and this "
                f"amrpipe reads up to {FORMAT_VERSION}. Upgrade amrpipe."
            )
        return Card.model_validate(fields)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise _damaged(folder, f"{_CARD} is not a model's description") from None


def fetch_command(folder: Path) -> str:
    return f"amrpipe fetch --model {shlex.quote(str(folder))}"


def fetch_for_model(folder: Path, data_dir: Path) -> None:
    """Download the annotator and vectors that a model names."""
    card = read_card(folder)
    if card.settings.annotator == "stanza":
        from amrpipe.annotate import stanza

        stanza.fetch()
    fetch_source(card.vectors, data_dir)


def _read(folder: Path, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except FileNotFoundError:
        raise ModelError(
            f"The model {folder} is incomplete: {name} is missing. Copy the whole folder."
        ) from None


def _checked(folder: Path, name: str, card: Card) -> bytes:
    content = _read(folder, name)
    if hashlib.sha256(content).hexdigest() != card.sha256.get(name):
        raise _damaged(folder, f"{name} is not as it was saved")
    return content


def _damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"The model {folder} is damaged: {cause}. Copy or train it again.")
