"""Fisher's iris: one species that a plane separates, and two that no plane does."""

import csv
from importlib.resources import files

from perceptron_fp import NotSeparable, fit, pla, trace


def flowers() -> list[tuple[list[float], str]]:
    """The 150 flowers: four measurements in centimetres, and the species."""
    lines = files("perceptron_fp.examples").joinpath("iris.csv").read_text("utf-8").splitlines()
    _header, *rows = csv.reader(line for line in lines if not line.startswith("#"))
    return [([float(cell) for cell in row[:4]], row[4]) for row in rows]


def main() -> None:
    setosa = [(xs, species == "setosa") for xs, species in flowers()]
    is_setosa = pla(setosa)
    weights = ", ".join(f"{w:g}" for w in fit(setosa).ws)
    print(f"setosa against the rest: {len(list(trace(setosa)))} updates to ({weights})")
    print(f"{sum(is_setosa(xs) == y for xs, y in setosa)} of {len(setosa)} flowers are right")

    others = [(xs, species == "versicolor") for xs, species in flowers() if species != "setosa"]
    try:
        pla(others)
    except NotSeparable as error:
        print(f"versicolor against virginica: {error}")


if __name__ == "__main__":
    main()
