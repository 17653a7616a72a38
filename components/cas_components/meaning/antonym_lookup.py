from cas_components.lang import get_language
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas, StringArray, get_elements
from cas_pipeline.engine import Engine, Writes
from cas_pipeline.layers.meaning import Antonyms


class AntonymLookup(Engine):
    """Looks up antonyms in a built-in list and in a bound wordnet. Map it to the view of the targets."""

    words = WordReader()
    antonyms = Writes(Antonyms)

    def process(self, cas: Cas) -> None:
        words, language = self.words(cas), get_language(cas.language)
        particle_verbs = language.find_particle_verbs(words)
        for word in words:
            spellings = {word.form, word.lemma, particle_verbs.get(word, "")}
            antonyms, complements = (
                {other for spelling in spellings for other in table.get(spelling, ())}
                for table in (language.lexicon.antonyms, language.lexicon.complements)
            )
            if antonyms := antonyms.union(get_elements(word.relations.antonyms) if word.relations else ()) - spellings:
                arrays = StringArray(sorted(antonyms)), StringArray(sorted(complements))
                self.antonyms.add(cas, Antonyms(word.token.begin, word.token.end, *arrays))
