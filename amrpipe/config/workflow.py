"""The workflow's config, checked, and the settings that it gives a corpus and a variant."""

import difflib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from amrpipe.config.home import workflow_folder
from amrpipe.config.settings import Count, Settings, Stage
from amrpipe.errors import ConfigError

NAME = r"[A-Za-z0-9][A-Za-z0-9_.+-]*"  # of a corpus, variant or text: it becomes part of a path
MATRIX = (  # the paper's model and its ablations
    "full",
    "pre-align",
    "two-stage",
    "two-stage-tune-align",
    "no-sinkhorn",
    "no-sinkhorn-reg",
    "no-soft-loss",
    "one-pass",
)
CORPORA = ("r1", "r2", "r3", "lpp", "bio", "open", "demo")  # whose splits are known
DEFAULT_STORE = "sqlite:///results/mlflow.db"
_FLAT_SETTINGS = ("annotator", "vectors", "epochs", "seeds")

_Model = TypeVar("_Model", bound=BaseModel)
_Item = Annotated[str, Field(min_length=1)]
_Split = Annotated[list[_Item], Field(min_length=1)] | None


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class _Files(_Strict):
    """The keys of a corpus entry that are not settings."""

    path: _Item | None = None
    train: _Split = None
    dev: _Split = None
    test: _Split = None

    @field_validator("train", "dev", "test", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


class Config(_Strict):
    """config/config.yaml explains each key. Make one with `check_config`."""

    data_dir: Path = Path("data")
    device: str = "auto"
    tracking_uri: str | None = None
    texts: dict[str, Path] = {}
    lines_per_shard: Count = 5000
    corpora: dict[str, dict[str, Any]] = {}
    variants: dict[str, dict[str, Any]] = {}
    # Checked as settings.
    annotator: Any = None
    vectors: Any = None
    epochs: Any = None
    seeds: Any = None

    @field_validator("data_dir")
    @classmethod
    def _from_home(cls, path: Path) -> Path:
        return path.expanduser()

    @field_validator("device")
    @classmethod
    def _known_device(cls, name: str) -> str:
        if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", name):
            raise ValueError("Input should be auto, cpu, cuda or cuda:N")
        return name

    @field_validator("tracking_uri", mode="before")
    @classmethod
    def _off_is_a_word(cls, value: Any) -> Any:
        return "off" if value is False else value  # YAML reads a bare `off` as false

    def settings(self, corpus: str, variant: str) -> Settings:
        """Later wins: the defaults, the corpus, the variant, the flat keys."""
        _require("corpus", corpus, self.corpora)
        _require("variant", variant, self.variants)
        values = _settings_of(self.corpora[corpus]) | self.variants[variant] | self._flat()
        return _validate(Settings, values, f"corpus {corpus} with variant {variant}: ")

    def settings_of_folder(self, corpus: str, stage: Stage, folder: str) -> Settings:
        """The settings after which a folder under `data/` is named."""
        candidates = [self.settings(corpus, variant) for variant in self.variants]
        by_folder = {settings.folder(stage): settings for settings in candidates}
        _require(f"{stage} folder", folder, by_folder)
        return by_folder[folder]

    def text(self, name: str) -> Path:
        if not self.texts:
            raise ConfigError(f"No text is named in the config. Add `texts: {{{name}: FILE}}`.")
        _require("text", name, self.texts)
        path = self.texts[name].expanduser()
        if not path.is_file():
            raise ConfigError(f"texts.{name} names {path}, which is not a file.")
        return path

    def tracking(self) -> str:
        """The tracking URI in force, or `off`."""
        return self.tracking_uri or os.environ.get("MLFLOW_TRACKING_URI") or DEFAULT_STORE

    def _flat(self) -> dict[str, Any]:
        return self.model_dump(include=set(_FLAT_SETTINGS), exclude_none=True)


def check_config(values: Mapping[str, Any]) -> Config:
    """Check all of it, so that a slip in one entry does not wait for the job that reads it."""
    for key in values:
        if key in Settings.model_fields and key not in _FLAT_SETTINGS:
            raise ConfigError(
                f"The setting {key} belongs in a corpus or a variant, as in "
                f"`variants: {{mine: {{{key}: ...}}}}`. "
                f"Only {', '.join(_FLAT_SETTINGS)} stand alone."
            )
    config = _validate(Config, values, "")
    _validate(Settings, config._flat(), "")
    for section in ("corpora", "variants", "texts"):
        for name in getattr(config, section):
            _check_name(section, name)
    for name, entry in config.corpora.items():
        for key in entry:
            _require("key", key, [*_Files.model_fields, *Settings.model_fields], f"corpora.{name}.")
        files = {key: entry[key] for key in entry if key in _Files.model_fields}
        _validate(_Files, files, f"corpora.{name}.")
        _validate(Settings, _settings_of(entry), f"corpora.{name}.")
        _check_splits(name, entry)
    for name, entry in config.variants.items():
        _validate(Settings, entry, f"variants.{name}.")
    return config


def config_files() -> list[Path]:
    """The packaged defaults, then the copy that `amrpipe init` made here, if there is one."""
    packaged, local = workflow_folder() / "config/config.yaml", Path("config/config.yaml")
    return [packaged, local] if local.is_file() and not local.samefile(packaged) else [packaged]


def load_config(files: Iterable[Path] = (), pairs: Iterable[str] = ()) -> Config:
    """What snakemake makes of `--configfile` and `--config`, for commands that run without it."""
    values: dict[str, Any] = {}
    for path in [*config_files(), *files]:
        content = _read_yaml(path.read_bytes(), str(path))
        if not isinstance(content, dict):
            raise ConfigError(f"{path} must hold keys and values.")
        values = _merge(values, content)
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise ConfigError(f"--config takes KEY=VALUE, not {pair}.")
        values = _merge(values, {key: _read_yaml(value, f"--config {key}")})
    return check_config(values)


def store_of(tracking: str) -> str | None:
    """The tracker's URI for a value of `Config.tracking`: None switches it off."""
    return None if tracking.lower() in ("off", "none", "false") else tracking


def parse_settings(text: str) -> Settings:
    """Settings from JSON, as a rule hands them to its command."""
    values = _read_json(text)
    return _validate(Settings, values, "--settings: ")


def _read_yaml(content: bytes | str, source: str) -> Any:
    try:
        return yaml.safe_load(content)
    except yaml.YAMLError as error:
        raise ConfigError(f"{source} is not valid YAML: {error}") from None


def _read_json(text: str) -> dict[str, Any]:
    try:
        return TypeAdapter(dict[str, Any]).validate_json(text)
    except ValidationError:
        raise ConfigError(f"--settings takes a JSON object, not {text}") from None


def _merge(base: dict[str, Any], update: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in update.items():
        both_nest = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if both_nest else value
    return merged


def _settings_of(corpus_entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in corpus_entry.items() if key not in _Files.model_fields}


def _check_name(section: str, name: str) -> None:
    if not re.fullmatch(NAME, name):
        raise ConfigError(
            f"{section}: {name!r} cannot name a folder. Use letters, digits and _ . + -, "
            "starting with a letter or a digit."
        )
    if section == "variants" and name in ("data", "logs"):
        raise ConfigError(f"variants: results/<corpus>/{name} has another use. Rename the variant.")


def _check_splits(name: str, entry: dict[str, Any]) -> None:
    """Without this, settings under a misspelt corpus would silently apply to nothing."""
    missing = [split for split in ("train", "dev") if entry.get(split) is None]
    if missing and name not in CORPORA:
        hint = difflib.get_close_matches(name.lower(), CORPORA, n=1, cutoff=0)[0]
        raise ConfigError(
            f"corpora.{name} has no {' or '.join(missing)}, which a corpus of your own needs."
            + (f" Did you mean {hint}?" if len(missing) == 2 else "")
        )


def _require(kind: str, name: Any, known: Iterable[str], prefix: str = "") -> None:
    names = list(known)
    if name not in names:
        nearest = difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0)
        hint = f" Did you mean {nearest[0]}?" if nearest else ""
        choices = "" if kind == "key" else f" The choices are {', '.join(names)}."
        raise ConfigError(f"Unknown {kind} {prefix}{name}.{hint}{choices}")


def _validate(model: type[_Model], values: Mapping[str, Any], prefix: str) -> _Model:
    for key in values:
        _require("key", key, model.model_fields, prefix)
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(str(part) for part in fault["loc"])
        found = f" (found {fault['input']!r})" if key else ""
        cause = fault["msg"].removeprefix("Value error, ")
        raise ConfigError(f"{prefix}{key}: {cause}{found}.") from None
