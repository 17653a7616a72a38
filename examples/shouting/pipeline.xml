<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="preprocess">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="shouts">
      <analysisEngineDescription>
        <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
        <primitive>true</primitive>
        <annotatorImplementationName>shouting.ShoutFinder</annotatorImplementationName>
        <analysisEngineMetaData><name>ShoutFinder</name></analysisEngineMetaData>
      </analysisEngineDescription>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>shouting</name>
    <flowConstraints>
      <fixedFlow>
        <node>preprocess</node>
        <node>shouts</node>
      </fixedFlow>
    </flowConstraints>
  </analysisEngineMetaData>
</analysisEngineDescription>
