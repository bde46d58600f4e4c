"""What goes wrong for users. Each message names the cause and, where there is one, the cure."""


class AmrpipeError(Exception):
    """A fault that the user can mend; the command line prints it without a traceback."""


class InputError(AmrpipeError):
    """A file, graph or sentence cannot be used as it is."""


class ConfigError(AmrpipeError):
    """A setting, corpus or variant is unknown or invalid."""


class ResourceError(AmrpipeError):
    """A corpus, word list, encoder or annotator is missing or not the expected one."""


class ModelError(AmrpipeError):
    """A model folder is damaged, too new, or unfit for what was asked of it."""


class TrainingError(AmrpipeError):
    """Training cannot go on."""
