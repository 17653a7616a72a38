from cas_components.lang import get_language
from cas_components.linguistics.numbers import find_amounts
from cas_components.linguistics.segments import SegmentReader
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Writes
from cas_pipeline.layers.meaning import Quantity


class QuantityFinder(Engine):
    """Marks numbers with their value and unit, so that 12 is zwölf, 1/2 is 50 % and 1,5 km is 1500 m."""

    segments = SegmentReader()
    quantities = Writes(Quantity)

    def process(self, cas: Cas) -> None:
        parts = [(part.begin, part.text) for part in self.segments(cas)] or [(0, self.quantities.text(cas))]
        for offset, text in parts:
            for begin, end, value, unit in find_amounts(text, get_language(cas.language)):
                symbol, base_unit, factor = unit or (None, None, 1)
                features = float(value), symbol, float(f"{value * factor:.12g}"), base_unit or None
                self.quantities.add(cas, Quantity(offset + begin, offset + end, *features))
