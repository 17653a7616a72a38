<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="number">
      <import name="cas_pipeline.descriptors.engines.NumberKind"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="date">
      <import name="cas_pipeline.descriptors.engines.DateKind"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="formula">
      <import name="cas_pipeline.descriptors.engines.FormulaKind"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="exact">
      <import name="cas_pipeline.descriptors.engines.ExactKind"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="list">
      <import name="cas_pipeline.descriptors.engines.ListKind"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="sequence">
      <import name="cas_pipeline.descriptors.engines.SequenceKind"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>kinds</name>
    <description>Infers the kind of the question, and compares the answer with the key as that kind.</description>
    <flowConstraints>
      <fixedFlow>
        <node>date</node>
        <node>number</node>
        <node>formula</node>
        <node>exact</node>
        <node>list</node>
        <node>sequence</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.KindVerdict</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
