<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="question">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="spelling">
      <import name="cas_pipeline.descriptors.engines.SpellChecker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="rules">
      <import name="cas_pipeline.descriptors.pipelines.rules"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="learner">
      <import name="cas_pipeline.descriptors.engines.StatementLearner"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="chooser">
      <import name="cas_pipeline.descriptors.engines.ExtractorChooser"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="hybrid">
      <import name="cas_pipeline.descriptors.engines.StatementSelector"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="grader">
      <import name="cas_pipeline.descriptors.engines.StatementGrader"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>ontology</name>
    <description>Gutierrez et al. (2013): reports the incorrect statements with their reasons. It requires an ontology, but no graded answers.</description>
    <flowConstraints>
      <fixedFlow>
        <node>question</node>
        <node>target</node>
        <node>answer</node>
        <node>spelling</node>
        <node>rules</node>
        <node>learner</node>
        <node>chooser</node>
        <node>hybrid</node>
        <node>grader</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Statement</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Requirement</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Grade</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
          <sofaName>text</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <sofaMappings>
    <sofaMapping>
      <componentKey>question</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
  </sofaMappings>
</analysisEngineDescription>
