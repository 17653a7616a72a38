<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="sources">
      <import name="cas_pipeline.descriptors.engines.SourceMatcher"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="class">
      <import name="cas_pipeline.descriptors.engines.ClassMatcher"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>plagiarism</name>
    <description>Marks the passages that an answer shares with sources and with other students' answers.</description>
    <flowConstraints>
      <fixedFlow>
        <node>sources</node>
        <node>class</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs/>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.SourcePassage</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ClassPassage</type>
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
