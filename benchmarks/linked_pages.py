"""A generated collective-classification problem: pages with words and links, some labelled."""

from pathlib import Path

import numpy as np

TOPICS, WORDS_PER_TOPIC, WORDS_PER_PAGE, LINKS_PER_PAGE = 5, 4, 3, 4


def write_problem(folder: Path, pages: int) -> tuple[Path, Path]:
    """Words and links mostly follow a page's hidden topic. There are 50 ground clauses a page."""
    random = np.random.default_rng(0)
    model = ["Topic(page, topic)", "Links(page, page)", "Has(page, word)", "Same(topic, topic)"]
    model += ["-0.5 Topic(p, t)", "7 Topic(p, t) ^ Topic(p, u) => Same(t, u)"]
    model += [
        "0.6 Links(p, q) ^ Topic(p, t) => Topic(q, t)",
        "0.5 Links(p, q) ^ Topic(q, t) => Topic(p, t)",
    ]
    for word in range(TOPICS * WORDS_PER_TOPIC):
        model.append(
            f"{random.uniform(0.4, 1.4):.2f} Has(p, W{word}) => Topic(p, T{word % TOPICS})"
        )

    def mostly_alike(count: int, each: int) -> list[tuple[int, int]]:
        """Pairs of a page and one of `count` things, whose topics go round by number."""
        page = np.repeat(np.arange(pages), each)
        topic = np.where(
            random.random(len(page)) < 0.7, page, random.integers(TOPICS, size=len(page))
        )
        thing = random.integers(count // TOPICS, size=len(page)) * TOPICS + topic % TOPICS
        return list(dict.fromkeys(zip(page.tolist(), thing.tolist(), strict=True)))

    facts = [f"Same(T{topic},T{topic})" for topic in range(TOPICS)]
    facts += [f"Topic(P{page},T{page % TOPICS})" for page in range(0, pages, 11)]
    facts += [f"Has(P{p},W{w})" for p, w in mostly_alike(TOPICS * WORDS_PER_TOPIC, WORDS_PER_PAGE)]
    facts += [f"Links(P{p},P{q})" for p, q in mostly_alike(pages, LINKS_PER_PAGE) if p != q]
    paths = folder / "pages.mln", folder / f"pages-{pages}.db"
    for path, lines in zip(paths, (model, facts), strict=True):
        path.write_text("\n".join(lines) + "\n")
    return paths
