<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="question">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="givenness">
      <import name="cas_pipeline.descriptors.engines.Givenness"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="attributor">
      <import name="cas_pipeline.descriptors.engines.AuthorAttributor"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>authorship</name>
    <description>Ranks known authors by how much their style resembles a text's.</description>
    <flowConstraints>
      <fixedFlow>
        <node>question</node>
        <node>answer</node>
        <node>givenness</node>
        <node>attributor</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs/>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Attribution</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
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
  </sofaMappings>
</analysisEngineDescription>
