"""`genelogic mln`: the flags of infer, learn, ground, explain and draw."""

import argparse

from genelogic.options import positive_integer, positive_number

DIALECTS = ("alchemy", "tuffy", "pracmln")
INFERENCE = ("auto", "maxwalksat", "exact", "mcsat", "gibbs", "bp")
LEARNERS = ("pseudo-likelihood", "likelihood", "perceptron", "max-margin")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        _add_list(added, "-i", "models", "MODEL.mln", "the model's files", required=True)
        added.add_argument(
            "--dialect", choices=DIALECTS, default="alchemy", help="default: alchemy"
        )
        added.add_argument(
            "--memory-limit",
            type=positive_number,
            metavar="GB",
            help="refuse a larger network (default: this computer's memory)",
        )
        if name != "learn":
            _add_question(added)
        if name in ("infer", "learn", "explain"):
            added.add_argument("--seed", type=int, metavar="N", help="default: 0")
            added.add_argument(
                "--jobs", type=positive_integer, metavar="N", help="default: all cores"
            )
        return added

    _add_inference(action("infer", "find the most probable world, or marginal probabilities"))
    _add_learning(action("learn", "learn the weights of a model's formulas"))
    action("ground", "show the atoms, factors and time that each formula takes")
    explain = action("explain", "list the ground formulas for and against an atom")
    explain.add_argument("atom", metavar="ATOM", help="such as 'Cancer(Anna)'")
    draw = action("draw", "draw or export the network around an atom")
    draw.add_argument("atom", metavar="ATOM", help="such as 'Cancer(Anna)'")
    draw.add_argument(
        "-o",
        dest="output",
        required=True,
        metavar="FILE",
        help="a picture (.png, .svg, .pdf) or a graph (.graphml, .gexf, .json)",
    )
    draw.add_argument("--radius", type=positive_integer, metavar="N", help="steps out (default: 1)")
    draw.add_argument("--limit", type=positive_integer, metavar="N", help="formulas (default: 30)")


def run(arguments: argparse.Namespace) -> None:
    from genelogic import mln_actions

    getattr(mln_actions, arguments.action)(arguments)


def _add_list(
    parser: argparse.ArgumentParser,
    flag: str,
    name: str,
    item: str,
    text: str,
    required: bool = False,
) -> None:
    parser.add_argument(
        flag,
        dest=name,
        type=lambda words: [word.strip() for word in words.split(",") if word.strip()],
        action="extend",
        default=[],
        required=required,
        metavar=f"{item}[,...]",
        help=text,
    )


def _add_question(parser: argparse.ArgumentParser) -> None:
    _add_list(parser, "-e", "evidence", "EVIDENCE.db", "the evidence's files")
    parser.add_argument(
        "-q",
        dest="query",
        action="append",
        default=[],
        metavar="PRED[,...]",
        help="predicates, or atoms such as 'Friends(Anna,x)'",
    )
    _add_list(parser, "-f", "query_files", "QUERY.db", "files of query atoms")
    _add_list(parser, "-ow", "open_world", "PRED", "their unlisted atoms are unknown")
    _add_list(parser, "-cw", "closed_world", "PRED", "their unlisted atoms are false")


def _add_inference(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-r", "-o", dest="output", metavar="RESULT", help="default: standard output")
    add("--method", choices=INFERENCE, default="auto", help="the last three give marginals")
    add("--marginal", action="store_true", help="give probabilities, not the most probable world")
    add = parser.add_argument_group("for the most probable world").add_argument
    add("--effort", type=positive_number, metavar="X", help="search X times as long")
    add("--time-limit", type=positive_number, metavar="SECONDS", help="for exact (default: 60)")
    add = parser.add_argument_group("for sampled marginals").add_argument
    add("--precision", type=positive_number, metavar="ERROR", help="to stop at (default: 0.005)")
    add("--chains", type=positive_integer, metavar="N", help="default: 4")
    add("--max-steps", type=positive_integer, metavar="N", help="for each chain")
    add("--errors", action="store_true", default=None, help="add each standard error to its line")


def _add_learning(parser: argparse.ArgumentParser) -> None:
    _add_list(parser, "-t", "training", "TRAIN.db", "the training data's files", required=True)
    _add_list(
        parser, "-ne", "targets", "PRED", "predicates to predict (default: each from the rest)"
    )
    add = parser.add_argument
    add("-o", dest="output", metavar="LEARNED.mln", help="default: standard output")
    add("--method", choices=LEARNERS, help="default: likelihood with -ne, else pseudo-likelihood")
    add("--multiple-databases", action="store_true", help="each file is a world of its own")
    add("--no-unit-clauses", action="store_true", help="add no prior for each predicate")
    add = parser.add_argument_group("settings of the method").add_argument
    add("--l2", type=float, metavar="X", help="Gaussian prior, as 1/σ²")
    add("--l1", type=float, metavar="X", help="L1 prior, which drops weights to 0")
    add("--iterations", type=positive_integer, metavar="N", help="for the two likelihoods")
    add("--expectations", choices=("auto", "exact", "sampled"), help="for likelihood")
    add("--epochs", type=positive_integer, metavar="N", help="for perceptron and max-margin")
    add("--learning-rate", type=positive_number, metavar="X")
    for kind in ("positive", "negative"):
        text = f"max-margin's loss for a false {kind} (default: 1)"
        add(f"--false-{kind}", type=_losses, metavar="PRED=X[,...]", help=text)
    add("--device", metavar="NAME", help="for the tensors, such as cuda (default: cpu)")


def _losses(text: str) -> dict[str, float]:
    try:
        return {name.strip(): float(x) for name, x in (pair.split("=") for pair in text.split(","))}
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected PRED=NUMBER, not {text!r}") from None
