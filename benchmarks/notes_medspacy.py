"""medspaCy's side of benchmarks.notes: texts and terms in, mentions and CPU time out, as JSON."""

import json
import sys
import time

import spacy
from medspacy.ner import TargetRule


def main() -> None:
    request = json.load(sys.stdin)
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    matcher = pipeline.add_pipe("medspacy_target_matcher")
    matcher.add([TargetRule(term, term) for term in request["terms"]])
    pipeline.add_pipe("medspacy_context")
    list(pipeline.pipe(request["texts"][:100]))  # Fills spaCy's caches before the clock starts.
    started = time.process_time()
    mentions = [
        (number, entity.label_, entity._.is_negated)
        for number, document in enumerate(pipeline.pipe(request["texts"]))
        for entity in document.ents
    ]
    json.dump({"seconds": time.process_time() - started, "mentions": mentions}, sys.stdout)


if __name__ == "__main__":
    main()
