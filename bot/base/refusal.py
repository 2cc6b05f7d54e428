"""A refusal that is worded where it arises, because it is about what somebody wrote."""

from rating.errors import Part, Refused


class Refusal(Refused):
    """A refusal whose `cause` is plain text, and whose `instead` is a command to try."""

    def __init__(self, cause: str, *, instead: str = "", part: Part | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.instead = instead
        self.part = part


class Unclear(Refusal):
    """A file that can be read once the person says how.

    `remedy` is what to do, as a sentence that each surface ends in its own way. Only a terminal
    shows the `flags` that do it and the list of the file's `columns`, so `cause` is worded for one.
    """

    def __init__(self, problem: str, remedy: str = "", flags: str = "", columns: str = "") -> None:
        ending = f":\n  {flags}" if flags else "."
        super().__init__(f"{problem}{columns or ' '}{remedy}{ending}")
        self.problem = problem
        self.remedy = remedy
        self.flags = flags
        self.columns = columns


class UnknownWord(Refusal):
    """A word or an @name that has no meaning where it stands, and may be a mistyped name."""

    def __init__(self, cause: str, *, word: str = "") -> None:
        super().__init__(cause)
        self.word = word
