import threading

from bot.base import members
from bot.base.members import Directory, Member


class TellingLock:
    """A lock that sets an event when a thread has to wait for it."""

    def __init__(self, event):
        self._lock = threading.Lock()
        self._event = event

    def __enter__(self):
        if self._lock.locked():
            self._event.set()
        self._lock.acquire()

    def __exit__(self, *_):
        self._lock.release()


def test_a_member_who_is_added_while_the_index_is_built_is_found(monkeypatch):
    newcomer = Member("UBO", "Bo Holm")
    directory = Directory([Member("UANNA", "Anna Berg")])
    added_or_waiting = threading.Event()
    directory._changing = TellingLock(added_or_waiting)

    def add():
        directory.add([newcomer])
        added_or_waiting.set()

    adder = threading.Thread(target=add)
    build = members.NameIndex

    def build_while_adding(players):
        index = build(players)
        adder.start()
        added_or_waiting.wait()
        return index

    with monkeypatch.context() as patch:
        patch.setattr(members, "NameIndex", build_while_adding)
        assert directory.names.fitting("Bo") == set()
    adder.join()
    assert directory.names.fitting("Bo") == {newcomer}
