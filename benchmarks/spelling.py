"""List and time the spelling corrections in a corpus.

python benchmarks/spelling.py LANGUAGE INPUT...
"""

import re
import sys
from functools import cache
from time import process_time

from cas_components.linguistics.spelling import correct
from cas_components.resources.wordlist import WordList
from cas_pipeline.assessment.data.answers import Question
from cas_pipeline.assessment.readers import read_answers

WORD = re.compile(r"\w+(?:['’-]\w+)*")


@cache
def get_context_words(question: Question) -> list[frozenset[str]]:
    targets = " ".join(target.text for target in question.targets)
    return [frozenset(WORD.findall(text)) for text in (targets, question.text, question.reading_text)]


def main(language: str, *inputs: str) -> None:
    answers = read_answers(inputs, language)
    words = [(word, get_context_words(answer.question)) for answer in answers for word in WORD.findall(answer.text)]
    start = process_time()
    wordlist = WordList.open(language, None)
    load_end = process_time()
    pairs = {(word, correction) for word, texts in words if (correction := correct(word, texts, wordlist, language))}
    correction_end = process_time()
    print(*(f"{word} -> {correction}" for word, correction in sorted(pairs)), sep="\n")
    print(f"{len(answers)} answers, {len(words)} words, {len(pairs)} distinct corrections")
    print(f"{load_end - start:.2f} s to open the list, {correction_end - load_end:.2f} s to correct")


if __name__ == "__main__":
    main(*sys.argv[1:])
