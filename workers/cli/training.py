"""The commands `paraph train ...`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option, Typer

from paraph.errors import ConfigurationError
from paraph.methods import DEFAULT_METHOD
from workers.cli.corpus_options import CALIBRATED_COUNTS, Corpus, Draws, Methods, tables_of
from workers.cli.output import with_progress

commands = Typer(name="train", help="Remake the shipped models from a corpus.", no_args_is_help=True)

ModelFolder = Annotated[Path, Option("--out", file_okay=False, help="Where the models go.")]


@commands.command()
def networks(
    corpus: Corpus,
    out: ModelFolder,
    only: Annotated[str | None, Option(help="One of the two: shape or hand.")] = None,
    steps: Annotated[int | None, Option(min=1, help="[default: as for the shipped models]")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Train the networks of `elastic`, on a GPU if there is one. Run it again to resume."""
    if not (find_spec("torch") and find_spec("onnx")):
        raise ConfigurationError("Training needs PyTorch and ONNX. In the checkout, run: pip install '.[train]'")
    from paraph.corpus import read_corpus
    from paraph.parallel import map_on_all_cores
    from paraph.training.groups import Groups, read_hand
    from paraph.training.recipes import RECIPES
    from paraph.training.trainer import Trainer

    if only not in (None, *RECIPES):
        raise BadParameter(f"Choose from: {', '.join(RECIPES)}.", param_hint="--only")
    writers = read_corpus(corpus)
    groups = Groups(with_progress(map_on_all_cores(read_hand, writers), len(writers), "Reading"))
    out.mkdir(parents=True, exist_ok=True)
    for name in [only] if only else RECIPES:
        trainer, losses = Trainer(name, groups, out, seed, steps), []
        for loss in with_progress(trainer.run(), trainer.steps - trainer.step, name):
            losses.append(loss)
            if trainer.step % 500 == 0 or trainer.step == trainer.steps:
                print(
                    f"{name}: step {trainer.step} of {trainer.steps}, loss {sum(losses) / len(losses):.3f}", flush=True
                )
                losses.clear()
    print(f"Next, on writers that the networks have not seen: paraph train scorers CORPUS --out {out}")


@commands.command()
def scorers(corpus: Corpus, out: ModelFolder, methods: Methods = None, draws: Draws = 3) -> None:
    """Fit each method's classifier and default thresholds, with the networks in --out if it has any."""
    import os

    from paraph.calibration.scorer import file_name
    from paraph.calibration.thresholds import FILE_NAME, load_rules, write_rules
    from paraph.evaluation.fitting import FALSE_ACCEPT, FALSE_REJECT, fit_rules, fit_scorer
    from paraph.evaluation.trials import Plan

    out.mkdir(parents=True, exist_ok=True)
    os.environ["PARAPH_MODELS"] = str(out)
    rules = list(load_rules()[0])
    plan = Plan(DEFAULT_METHOD, CALIBRATED_COUNTS, draws=draws, varies_pens=True, screens=False)
    for method, table in tables_of(corpus, methods or ["all"], plan).items():
        scorer = fit_scorer(method, table)
        (out / file_name(method)).write_bytes(scorer.to_bytes())
        rules = [rule for rule in rules if rule.method != method]
        rules += fit_rules(method, table, table.scores(scorer), FALSE_ACCEPT, FALSE_REJECT)
    write_rules(rules, out / FILE_NAME)
    print(f"To use these models: export PARAPH_MODELS={out.resolve()}")
