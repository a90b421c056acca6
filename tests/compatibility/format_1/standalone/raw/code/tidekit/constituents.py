"""The main waves of the tide and their speeds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Constituent:
    """One wave of the tide, as listed in "A Short Guide to the Main Tidal Constituents"."""

    name: str
    speed: float  # degrees per hour


M2 = Constituent("M2", 28.9841042)
S2 = Constituent("S2", 30.0)
N2 = Constituent("N2", 28.4397295)
K1 = Constituent("K1", 15.0410686)
O1 = Constituent("O1", 13.9430356)
MAIN = (M2, S2, N2, K1, O1)


def hours_to_separate(first: Constituent, second: Constituent) -> float:
    """The shortest record that tells two constituents apart, by the Rayleigh criterion."""
    return 360 / abs(first.speed - second.speed)
