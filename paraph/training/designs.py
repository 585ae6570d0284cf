"""The members of `elastic`'s ensemble. They differ in size and in length of training, so that they err differently."""

from typing import NamedTuple


class Design(NamedTuple):
    window_steps: int  # the outline's steps in each window
    width: int  # channels inside the describer
    depth: int  # rounds of messages between neighbouring windows
    message: int  # channels of a message
    channels: int  # of a window's descriptor
    steps: int  # of training
    groups: int  # in each step


DESIGNS = {
    # The first member sees every signature, so it is small. The others are asked only where it is not sure.
    1: Design(window_steps=18, width=80, depth=2, message=16, channels=24, steps=14_000, groups=4),
    2: Design(window_steps=12, width=112, depth=3, message=32, channels=32, steps=14_000, groups=16),
    3: Design(window_steps=12, width=112, depth=3, message=32, channels=32, steps=37_000, groups=16),
}
