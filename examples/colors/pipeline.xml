<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="color">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>colors.ColorKind</annotatorImplementationName>
        <analysisEngineMetaData><name>ColorKind</name></analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="standard">
      <import name="cas_pipeline.descriptors.pipelines.standard"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>colors</name>
    <flowConstraints>
      <fixedFlow>
        <node>color</node>
        <node>standard</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Target</type>
        </inputs>
        <outputs/>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
          <sofaName>text</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
