<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="names">
      <import name="cas_pipeline.descriptors.engines.SpacyNameFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="terms">
      <import name="cas_pipeline.descriptors.engines.TermFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="relations">
      <import name="cas_pipeline.descriptors.engines.WordnetLookup"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="types">
      <import name="cas_pipeline.descriptors.engines.SemanticTyper"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>lexicon</name>
    <description>Names, a teacher's terms, lexical relations and semantic types on one view that has been preprocessed.</description>
    <flowConstraints>
      <fixedFlow>
        <node>names</node>
        <node>terms</node>
        <node>relations</node>
        <node>types</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TermMention</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.LexicalRelations</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.SemanticType</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
