<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="target">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_normalizer">
      <import name="cas_pipeline.descriptors.engines.Normalizer"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="normalizer">
      <import name="cas_pipeline.descriptors.engines.Normalizer"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="selector">
      <import name="cas_pipeline.descriptors.engines.TargetSelector"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="replacer">
      <import name="cas_pipeline.descriptors.engines.Replacer"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="scorer">
      <import name="cas_pipeline.descriptors.engines.SimilarityScorer"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="combiner">
      <import name="cas_pipeline.descriptors.engines.MeanCombiner"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>tasag</name>
    <description>TASAG (Ince and Kutlu 2021): the score is the similarity to the targets. It requires no graded answers.</description>
    <configurationParameters>
      <configurationParameter>
        <name>strategy</name>
        <type>String</type>
        <overrides>
          <parameter>selector/strategy</parameter>
        </overrides>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>strategy</name>
        <value><string>all</string></value>
      </nameValuePair>
    </configurationParameterSettings>
    <flowConstraints>
      <fixedFlow>
        <node>target</node>
        <node>target_normalizer</node>
        <node>answer</node>
        <node>normalizer</node>
        <node>selector</node>
        <node>replacer</node>
        <node>scorer</node>
        <node>combiner</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Grade</type>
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
      <componentKey>target</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_normalizer</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
  </sofaMappings>
</analysisEngineDescription>
