<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>meaning</name>
  <description>Semantic phenomena that word overlap does not capture.</description>
  <imports>
    <import name="cas_pipeline.typesystem.dkpro"/>
    <import name="cas_pipeline.typesystem.assessment"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.Negation</name>
      <description>A word that negates. Where two negate the same token, they cancel out.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description>explicit (nicht), implicit (ohne, lack) or affix (un-, -less).</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>scope</name>
          <description>The tokens that it negates; none for an affix.</description>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</elementType>
        </featureDescription>
        <featureDescription>
          <name>base</name>
          <description>For an affix, the word that it negates: möglich in unmöglich.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Quantity</name>
      <description>A number in digits or words, with its unit if it has one.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>value</name>
          <description>The number in the written unit: 1.5 for 1,5 km.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>unit</name>
          <description>The standard symbol, whatever its spelling in the text.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>baseValue</name>
          <description>In the base unit: 1500 for 1,5 km, and 0.5 for 50 %.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>baseUnit</name>
          <description>The unit to which all units of the dimension are converted.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Compound</name>
      <description>A compound word.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>parts</name>
          <description>In lower case and without linking elements; the last is the head.</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Antonyms</name>
      <description>The antonyms of a token, and words that exclude it, as one colour excludes another. All are in lower case.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>words</name>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>complements</name>
          <description>The antonyms whose negation means this word, as "not closed" means "open".</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Conflict</name>
      <description>Words of the answer that conflict with a target. There is at most one of each kind for a target.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>targetUnit</name>
          <description>The conflicting unit of the target.</description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>kind</name>
          <description>negation, number, name, antonym, alternative, hedge, roles or known_wrong.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>decisive</name>
          <description>Whether it concerns the main claim of the target, and the answer says nothing else.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Evasion</name>
      <description>An answer that does not attempt the question. An answer has at most one.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description>empty, ignorance, question, pasted, heap or language.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>decisive</name>
          <description>Whether the answer can earn no points.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Restatement</name>
      <description>The answer has the terms of this target, apart from spelling, word order and words given in the question.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>literal</name>
          <description>Whether the answer equals the target after only such changes as cannot alter the meaning.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Difference</name>
      <description>Words in which the answer differs from a target that it nearly equals. For an omission, the span is the whole answer.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>targetUnit</name>
          <description>The differing unit of the target; none for an addition.</description>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>kind</name>
          <description>order, comparative, negation, quantifier, number, replacement, omission, addition, function_word or inflection.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>effect</name>
          <description>contradicting if the answer does not claim targetUnit but something incompatible; equivalent if the whole answer means the target; else uncertain.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.DifferenceFeatures</name>
      <description>The kinds and effects of the differences between the answer and a target that it nearly equals.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
