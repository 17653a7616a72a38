<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>similarity</name>
  <description>Texts reduced to the terms that similarity measures compare.</description>
  <imports>
    <import name="cas_pipeline.typesystem.dkpro"/>
    <import name="cas_pipeline.typesystem.assessment"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.NormalForm</name>
      <description>A word other than a stop word, a number, or a course term. All strings are in lower case, and Turkish letters are folded to ASCII.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>terms</name>
          <description>Its terms for matching: its lemmas, those of its long form, or a number as a word.</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>reason</name>
          <description>lemma, term, abbreviation or number.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>name</name>
          <description>Its lookup form in the wordnets.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>synonyms</name>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>hypernyms</name>
          <description>The nearest first.</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>distances</name>
          <description>The number of edges to each hypernym.</description>
          <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Replacement</name>
      <description>A normal form of the answer that is matched with one of a target.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>by</name>
          <description>The normal form of the target.</description>
          <rangeTypeName>cas_pipeline.type.NormalForm</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>weight</name>
          <description>1 for a synonym, and 1/2^distance for a hypernym or hyponym.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
