import dataclasses


@dataclasses.dataclass(frozen=True)
class _Pose:
    x: int
    y: int
    heading: int  # quarter turns from east


def where(pose: _Pose) -> str:
    return f"{pose.x},{pose.y},{'ENWS'[pose.heading]}"


def placed(x: int, y: int) -> _Pose:
    return _Pose(x, y, 0)


def moved(pose: _Pose, amount: int) -> _Pose:
    across, up = ((1, 0), (0, 1), (-1, 0), (0, -1))[pose.heading]
    return _Pose(pose.x + amount * across, pose.y + amount * up, pose.heading)


def turned(pose: _Pose) -> _Pose:
    return _Pose(pose.x, pose.y, (pose.heading + 1) % 4)


def flipped(pose: _Pose) -> _Pose:
    return _Pose(-pose.x, pose.y, (2 - pose.heading) % 4)


def twice(amount: int) -> int:
    return 2 * amount


def total(a: int, b: int) -> int:
    return a + b
