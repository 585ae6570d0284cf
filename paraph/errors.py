"""The errors that a caller can act on. Each message names the cause and, where there is one, the way out."""


class ParaphError(Exception):
    """Base of every error that the library raises on purpose."""


class UnreadableError(ParaphError):
    """The input is not a scan or a pen file, or it is damaged."""


class LimitError(UnreadableError):
    """The input is past one of the stated limits."""


class EnrollmentError(ParaphError):
    """The specimens cannot make a template."""


class TemplateError(ParaphError):
    """The bytes are not a template that this release can open."""


class UnknownSignerError(ParaphError):
    """The store has no template for this signer."""


class NotFoundError(ParaphError):
    """There is no record of that name."""


class ConflictError(ParaphError):
    """Someone else was first, or the record's state does not allow this."""


class RulingError(ParaphError):
    """A person's decision names a signer, a page or a reason that its case cannot have."""


class ConfigurationError(ParaphError):
    """A setting, a method's name or a file of models or thresholds is wrong."""


class CorpusError(ParaphError):
    """The folder is not a labelled corpus, or holds too little for the job."""


class SheetError(ParaphError):
    """A CSV file lacks a column, or one of its rows is wrong."""
