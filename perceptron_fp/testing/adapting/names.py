"""What people call things. A name only suggests a call; the call must then prove itself."""

import re


def words(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


COUNT = r"^(n|num|no|number|nb|qt)\w*"
# For a parameter, the values that it may stand for, likeliest first. The first pattern to fit wins.
ROLES = [
    (re.compile(r"^T$"), ["T"]),
    (words(r"no_change|tol|patience|print|log|plot|verbose|show|debug|anim|every|file|path"), []),
    (words(r"epoch|epoca|iter|pass|^((n|num|max)_?)?(its?|steps|loops|rounds|cycles)$"), ["T"]),
    (words(r"^(times|(n|num|max)_?(updates|t))$"), ["T"]),
    (words(r"rate|^(learn\w*|l|train\w*)_?(r|step|const\w*|coef\w*|factor)_?$"), ["rate"]),
    (words(r"^(y?[ei]ta0?|alpha|alfa|nu|mu|step|step_?size|tasa\w*|taxa\w*|lrn|r)$"), ["rate"]),
    (words(r"^(c|aggressiveness)$"), ["C"]),
    (words(r"^margin$"), ["margin"]),
    (words(r"^(random_?)?(seed|state)$"), ["0"]),
    (words(COUNT + r"(class|label|categor)\w*$", r"class\w*(count|num)|^k$"), ["k"]),
    (words(COUNT + r"(sample|example|point|row)\w*$"), ["len(X)"]),
    (words(COUNT + r"(feat|in|weight|attr)\w*$", r"dim|^(d|size|width)$"), ["d", "d + 1"]),
    (words(r"(input|feature|weight)s?_?(size|len|num|count|n$)"), ["d", "d + 1"]),
    (words(r"^(init\w*_|current_)?(ws?|weights?(_vector)?|theta|pesos)(_?init\w*)?$"), ["w", "w1"]),
    (words(r"^(init\w*_|current_)?(b|bias|intercept|(w|th|theta)_?0)(_?init\w*)?$"), ["0.0"]),
]
# Only under such a name is a default always replaced. A `step=10` may be for printing.
SURE = words(
    r"^(n|nb|num|max|number_of)?_?(epochs?|epocas|iters?|iterations?|passes|t)$",
    r"^(learn\w*|l)_?r(ate)?$|^(rate|eta0?|c)$|class|feat|input|dim",
)
LABELS = words(r"^(y|ys|t)$|^y_|_y$|label|target|output|desired|expected|class|answer|truth")
FEATURES = words(r"^(x|xs)$|^x_|_x$|feature|input|data|sample|point|example|train|matrix|rows|set$")

TRAINS = words(r"(^|_)(fit|train|learn|pla)|perceptron|passive|pocket|treina|entrena|^run|update")
NEVER_TRAINS = words(
    r"^__|test|plot|draw|visual|predict|^classify|accura|eval|score",
    r"^main|load|read|split|generat|error|loss",
)
ONE_PASS = words(r"epoch|partial|step|pass$|once|single|online")
PREDICTS = words(  # whole names alone, as `classify_wrongly` answers another question
    r"^(predict|classify)(_?(label|class|one|single|point|sample|instance|example|row|all)e?s?)?$",
    r"^(predictions?|infer|guess)$",
)
RELATIVES = {
    "averaged": words(r"av(era)?g|mean"),
    "pocket": words(r"pocket|best|bst"),
    "PA": words(r"passive|^pa(_|\d|$)"),
    "multiclass": words(r"multi"),
    "other": words(r"kernel|dual|vote|pegasos|adaline|logistic|svm|mlp|batch|margin|single|step"),
}

WEIGHTS = words(r"(\b|_)(w|ws|th|v)(\b|_)|weight|theta|coef|peso|beta|param")
BIAS = words(
    r"(\b|_)b(\b|_)|_(0|zero)(\b|_)|(w|th|theta|b)\[?0\b", r"bias|intercept|offset|thresh|^theta$"
)
NO_WEIGHTS = words(
    r"err|cost|loss|accura|(\b|_)acc(\b|_)|hist|count|epoch|iter|mistake|miss|update|pred|label",
    r"^n_|^num|rate|^x$|^y$|data|input|grad|delta",
)

# In the text of the code.
ADDS_ONES = words(
    r"\bones\(|insert\(|column_stack|hstack|c_\[|\[1(\.0?)?\] ?\+|\+ ?\[1(\.0?)?\]",
    r"augment|homogene|(column|feature) of (ones|1)|bias (column|term|feature|input)",
    r"\[1(\.0?)?, *[-\w.]+, *[-\w.]+\],\s*\[1\b",
)
ANSWERS_0 = words(r"(else|return|where\(.*,) 0(\.0)?\b(?!\.)")
ANSWERS_MINUS_1 = words(r"(else|return|where\(.*,) -1\b")
OTHER_LABELS = words(r"[!=]= ('|-?([3-9]|[12]\d))")  # a test for a value that no label of ours has
USES_NUMPY = words(r"\b(np|numpy|pd)\b|\.(shape|dot|T)\b")


def role(name: str) -> list[str] | None:
    """None if the name is not known."""
    return next((values for pattern, values in ROLES if pattern.search(name)), None)


def kinds_in(name: str) -> set[str]:
    return {kind for kind, pattern in RELATIVES.items() if pattern.search(name)}
