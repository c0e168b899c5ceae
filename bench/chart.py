"""Draws docs/reference/performance.svg from the single pairings in the page beside it."""

from pathlib import Path
from xml.sax.saxutils import escape

DOCS = Path(__file__).resolve().parents[1] / "docs" / "reference"
LEFT, UNIT, STEP, TOP = 270, 60, 26, 44


def rows() -> list[tuple[str, float]]:
    lines = (DOCS / "performance.md").read_text(encoding="utf-8").splitlines()
    table = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if ", one pairing |" in line]
    return [(f"{job.split(',')[0]} against {peer}", float(ratio)) for job, peer, _, _, ratio, _ in table]


def chart(bars: list[tuple[str, float]]) -> str:
    width, height = LEFT + round(UNIT * max(ratio for _, ratio in bars)) + 60, TOP + STEP * len(bars) + 24
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="14">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        '<text x="12" y="24" font-weight="bold">Speed-up of one pairing, one thread</text>',
    ]
    for i, (label, ratio) in enumerate(bars):
        y = TOP + STEP * i
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{UNIT * ratio:.0f}" height="18" fill="#3572a5"/>',
            f'<text x="{LEFT + UNIT * ratio + 6:.0f}" y="{y + 14}">{ratio:.1f}</text>',
        ]
    parts += [
        f'<path d="M{LEFT + UNIT} {TOP - 6}V{height - 24}" stroke="black" stroke-dasharray="3"/>',
        f'<text x="{LEFT + UNIT}" y="{height - 8}" text-anchor="middle">the peer</text>',
    ]
    return "\n".join([*parts, "</svg>\n"])


(DOCS / "performance.svg").write_text(chart(rows()), encoding="utf-8")
