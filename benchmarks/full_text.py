"""Factors and processor time for an article that names one gene ever more often."""

from time import process_time

import gn
from biodata.formats import from_text

SENTENCE = "In human cells, p21 (WAF1) binds CDK2, and p53 induces p21."


def main() -> None:
    model = gn.Normalizer.load()
    print("| Uses of p21 | Mentions | Factors | Seconds |\n|---|---|---|---|")
    for uses in 100, 500, 5000:
        headings = ["Results", "Methods"] * (uses // 4)
        document = from_text("".join(f"{heading}\n{SENTENCE}\n\n" for heading in headings))
        grounded = gn.ground([model.article(document)], model.formulas, model.knowledge)
        seconds = []
        for _ in range(3):
            start = process_time()
            list(model([document]))
            seconds.append(process_time() - start)
        sizes = f"{len(grounded.mentions):,} | {grounded.network.factor_count:,}"
        print(f"| {uses:,} | {sizes} | {min(seconds):.2f} |")


if __name__ == "__main__":
    main()
