<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="question_concepts">
      <import name="cas_pipeline.descriptors.engines.ConceptFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_concepts">
      <import name="cas_pipeline.descriptors.engines.ConceptFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_claims">
      <import name="cas_pipeline.descriptors.engines.ClaimFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="concepts">
      <import name="cas_pipeline.descriptors.engines.ConceptFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="claims">
      <import name="cas_pipeline.descriptors.engines.ClaimFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="judge">
      <import name="cas_pipeline.descriptors.engines.ClaimJudge"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="patterns">
      <import name="cas_pipeline.descriptors.engines.PatternMatcher"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>rules</name>
    <description>The concepts of an ontology and the statements that its rules find, on views that have been preprocessed.</description>
    <flowConstraints>
      <fixedFlow>
        <node>question_concepts</node>
        <node>target_concepts</node>
        <node>target_claims</node>
        <node>concepts</node>
        <node>claims</node>
        <node>judge</node>
        <node>patterns</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Target</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ConceptMention</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.RuleStatement</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Requirement</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <sofaMappings>
    <sofaMapping>
      <componentKey>question_concepts</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_concepts</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_claims</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
  </sofaMappings>
</analysisEngineDescription>
