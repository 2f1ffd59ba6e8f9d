"""What people call things. A name only suggests a call; the call must then prove itself."""

import re


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# Of a parameter: the values that it may stand for, likeliest first. The first pattern to fit wins.
ROLES = [
    (re.compile(r"^T$"), ["T"]),
    (words(r"no_change|tol|patience|print|log|plot|verbose|show|debug|anim|every|file|path"), []),
    (
        words(
            r"^(learn\w*|l|train\w*)_?(r|rate|step|const\w*|coef\w*|factor)_?$|rate|^(eta0?|alpha|alfa|nu|mu|step_?size|tasa\w*|taxa\w*|lrn|r)$"
        ),
        ["rate"],
    ),
    (
        words(
            r"epoch|epoca|iter|pass|^(n|num|max)_?(it|its|steps|loops|rounds|cycles|updates|t)$|^(steps|loops|rounds|cycles|times)$"
        ),
        ["T"],
    ),
    (words(r"^(c|aggressiveness)$"), ["C"]),
    (words(r"^margin$"), ["margin"]),
    (words(r"^(random_?)?(seed|state)$"), ["0"]),
    (words(r"^(n|num|no|number|nb)\w*(class|label|categor)\w*$|class\w*(count|num)|^k$"), ["k"]),
    (words(r"^(n|num|no|number|nb)\w*(sample|example|point|row)\w*$"), ["len(X)"]),
    (
        words(
            r"^(n|num|no|number|nb|qt)\w*(feat|input|in|dim|weight|attr)\w*$|dim|^(d|size|width)$|(input|feature|weight)s?_?(size|len|num|count|n$)"
        ),
        ["d", "d + 1"],
    ),
    (words(r"^(init\w*_)?(w|ws|weights?|theta|pesos|weight_vector)(_?(init\w*|0))?$"), ["w", "w1"]),
    (words(r"^(init\w*_)?(b|bias|intercept)(_?(init\w*|0))?$"), ["0.0"]),
]
LABELS = words(
    r"^(y|ys|t)$|^y_|_y$|^y[A-Z]|label|target|output|desired|expected|class|answer|truth"
)
FEATURES = words(
    r"^(x|xs)$|^x_|_x$|^x[A-Z]|feature|input|data|sample|point|example|train|matrix|rows|set$"
)

TRAINS = words(
    r"^_?(fit|train|learn|pla)|perceptron|_(fit|train|pla)|passive|pocket|treina|entrena|^run|update"
)
NEVER_TRAINS = words(
    r"^__|test|plot|draw|visual|predict|accura|eval|score|^main|load|read|split|generat|error|loss"
)
ONE_PASS = words(r"epoch|partial|step|pass$|once|single|online")
PREDICTS = words(r"^(predict\w*|classify\w*|infer|guess)$")
GIVES_NO_CLASS = words(r"proba|score|raw|accura")
RELATIVES = {
    "averaged": words(r"av(era)?g|mean"),
    "pocket": words(r"pocket|best"),
    "PA": words(r"passive|^pa(_|\d|$)"),
    "other": words(
        r"kernel|dual|vote|pegasos|adaline|logistic|svm|multi|mlp|network|batch|margin|single|step"
    ),
}

WEIGHTS = words(r"(^|_)(w|ws|th|v)(_|$)|weight|theta|coef|peso|beta|param")
ONE_WEIGHT = words(r"^_?(w|weight|theta)_?[1-9]$")
BIAS = words(
    r"(^|_)(b|(w|th|theta|weight|b)_?(0|zero|not))(_|$)|bias|intercept|offset|^thresh|^theta$"
)
NO_WEIGHTS = words(
    r"err|cost|loss|acc|hist|count|epoch|iter|mistake|miss|update|pred|label|^n_|^num|rate|^x$|^y$|data|input|grad|delta|sum_of"
)

ADDS_ONES = words(
    r"np\.ones|insert\(|column_stack|hstack|c_\[|\[1(\.0?)?\] ?\+|\+ ?\[1(\.0?)?\]|augment|(column|feature) of (ones|1)|bias (column|term|feature|input)|homogene|\[1(\.0?)?, *[-\w.]+, *[-\w.]+\]"
)


def role(name: str) -> list[str] | None:
    """None if the name is not known."""
    return next((values for pattern, values in ROLES if pattern.search(name)), None)
