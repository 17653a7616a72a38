<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>alignment</name>
  <description>Links from the answer to its targets. They are in the answer's view, with the offsets of the answer's unit.</description>
  <imports>
    <import name="cas_pipeline.typesystem.dkpro"/>
    <import name="cas_pipeline.typesystem.assessment"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.SimilarWord</name>
      <description>An answer token and a target token that a similarity measure rates as similar.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>answerToken</name>
          <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>targetToken</name>
          <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>similarity</name>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Alignment</name>
      <description>A unit of the answer, matched with at most one unit of a target.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>answerUnit</name>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>targetUnit</name>
          <rangeTypeName>uima.tcas.Annotation</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>evidence</name>
          <description>The type of match. For tokens: token, spelling, lemma, compound, synonym, type, similarity or choice.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>strength</name>
          <description>The strength of the evidence, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.TokenAlignment</name>
      <description>An alignment of two tokens.</description>
      <supertypeName>cas_pipeline.type.Alignment</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.ChunkAlignment</name>
      <description>An alignment of two chunks.</description>
      <supertypeName>cas_pipeline.type.Alignment</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.TripleAlignment</name>
      <description>An alignment of two dependency relations.</description>
      <supertypeName>cas_pipeline.type.Alignment</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
