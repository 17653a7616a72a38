<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.features.question.QuestionFeatureExtractor</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>QuestionFeatureExtractor</name>
    <description>Computes the 11 indicators of the question's type (Rudzewitz 2015, section 6.2.2). Exactly one of them is 1.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.weighting"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.QuestionType</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.QuestionFeatures</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
