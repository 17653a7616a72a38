<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="analysis">
      <import name="cas_pipeline.descriptors.pipelines.analysis"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="instructions">
      <import name="cas_pipeline.descriptors.engines.InstructionFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="judge">
      <import name="cas_pipeline.descriptors.engines.LlmJudge"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="grader">
      <import name="cas_pipeline.descriptors.engines.StackedGrader"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="combiner">
      <import name="cas_pipeline.descriptors.engines.GuardedCombiner"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="llm_guard">
      <import name="cas_pipeline.descriptors.engines.LlmGuard"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="rubric_guard">
      <import name="cas_pipeline.descriptors.engines.RubricGuard"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="criterion_scorer">
      <import name="cas_pipeline.descriptors.engines.CriterionScorer"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="diagnoser">
      <import name="cas_pipeline.descriptors.engines.Diagnoser"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>llm</name>
    <description>The default grader with the judgement of a language model. It requires the extra llm, or a server.</description>
    <flowConstraints>
      <fixedFlow>
        <node>analysis</node>
        <node>instructions</node>
        <node>judge</node>
        <node>grader</node>
        <node>combiner</node>
        <node>llm_guard</node>
        <node>rubric_guard</node>
        <node>criterion_scorer</node>
        <node>diagnoser</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Alignment</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.FeatureSet</type>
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
</analysisEngineDescription>
