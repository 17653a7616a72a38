<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.features.entailment.EntailmentJudge</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>EntailmentJudge</name>
    <description>Uses a natural language inference model to decide whether each target supports or contradicts the answer.

This direction is more informative than the reverse, since correct answers often omit what the question gives.</description>
    <configurationParameters>
      <configurationParameter>
        <name>precision</name>
        <description>auto is bfloat16 if the processor or GPU supports it, and otherwise float32.</description>
        <type>String</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>precision</name>
        <value>
          <string>auto</string>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.RelationEmbedding</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.EntailmentFeatures</type>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>entailment</key>
      <description>The name or directory of a model with the labels entailment, neutral and contradiction. By default cross-encoder/nli-deberta-v3-xsmall for English, else MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
