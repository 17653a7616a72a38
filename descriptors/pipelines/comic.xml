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
    <delegateAnalysisEngine key="target_lexicon">
      <import name="cas_pipeline.descriptors.pipelines.lexicon"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_givenness">
      <import name="cas_pipeline.descriptors.engines.Givenness"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="keywords">
      <import name="cas_pipeline.descriptors.engines.KeywordFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="text">
      <import name="cas_pipeline.descriptors.engines.LemmaCounter"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="spelling">
      <import name="cas_pipeline.descriptors.engines.SpellChecker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="lexicon">
      <import name="cas_pipeline.descriptors.pipelines.lexicon"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="givenness">
      <import name="cas_pipeline.descriptors.engines.Givenness"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="selector">
      <import name="cas_pipeline.descriptors.engines.TargetSelector"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="similarity">
      <import name="cas_pipeline.descriptors.engines.WordSimilarity"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="aligner">
      <import name="cas_pipeline.descriptors.engines.Aligner"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="features">
      <import name="cas_pipeline.descriptors.engines.ComicFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="grader">
      <import name="cas_pipeline.descriptors.engines.MemoryBasedGrader"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="combiner">
      <import name="cas_pipeline.descriptors.engines.BestTargetCombiner"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="diagnoser">
      <import name="cas_pipeline.descriptors.engines.Diagnoser"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>comic</name>
    <description>CoMiC (Meurers et al. 2011): aligns the non-given words of the answer with a target, and grades by the nearest graded answers.</description>
    <flowConstraints>
      <fixedFlow>
        <node>question</node>
        <node>target</node>
        <node>target_lexicon</node>
        <node>target_givenness</node>
        <node>keywords</node>
        <node>text</node>
        <node>answer</node>
        <node>spelling</node>
        <node>lexicon</node>
        <node>givenness</node>
        <node>selector</node>
        <node>similarity</node>
        <node>aligner</node>
        <node>features</node>
        <node>grader</node>
        <node>combiner</node>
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
          <type allAnnotatorFeatures="true">cas_pipeline.type.ComicFeatures</type>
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
    <sofaMapping>
      <componentKey>target_lexicon</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_givenness</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>keywords</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>text</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>text</aggregateSofaName>
    </sofaMapping>
  </sofaMappings>
</analysisEngineDescription>
