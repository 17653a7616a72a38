<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>lexicon</name>
  <description>Lexical information about single words.</description>
  <imports>
    <import name="cas_pipeline.typesystem.dkpro"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.LemmaCounts</name>
      <description>The vocabulary of a view, for texts that are too long to annotate for every answer. The arrays are parallel.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>forms</name>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>lemmas</name>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>counts</name>
          <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.LexicalRelations</name>
      <description>The wordnet relations of a token's lemma. All words are in lower case.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>synonyms</name>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>antonyms</name>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>hypernyms</name>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>distances</name>
          <description>The number of edges from the lemma to each hypernym.</description>
          <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.SemanticType</name>
      <description>The semantic class of a token.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>value</name>
          <description>person, place, organisation, number or time.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>meaning</name>
          <description>The canonical value, such as 12 for both 12 and zwölf.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.TermMention</name>
      <description>Words that are a form of a term in the teacher's table.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>head</name>
          <description>The token that represents the term in a comparison.</description>
          <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>tokens</name>
          <description>Its tokens, without those between a verb and its separated particle.</description>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</elementType>
        </featureDescription>
        <featureDescription>
          <name>names</name>
          <description>The terms that the words can be a form of, in lower case.</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>synonyms</name>
          <description>Their synonyms, in lower case.</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>given</name>
          <description>Whether the question contains one of the synonyms.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
