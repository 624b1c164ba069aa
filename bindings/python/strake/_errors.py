"""An exception for each status of the C library."""


class Error(Exception):
    """The base of Strake's exceptions."""


class InvalidError(Error, ValueError):
    """The arguments are wrong."""


class UnavailableError(Error):
    """There is no such backend, device or compiler on this machine."""


class UnsupportedError(Error):
    """The call is valid, but past a documented limit."""


class CompileError(Error):
    """`source` does not compile."""


class OutOfMemoryError(Error, MemoryError):
    """Host or device memory ran out."""


class DeviceError(Error):
    """The device or its driver failed."""


BY_STATUS: tuple[type[Error], ...] = (
    Error,
    InvalidError,
    UnavailableError,
    UnsupportedError,
    CompileError,
    OutOfMemoryError,
    DeviceError,
)
